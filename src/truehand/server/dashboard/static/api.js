// Requests to the server. The browser adds the cookie; this adds the proof without which the cookie does not count.

const PROOF = "proof";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ proof: localStorage.getItem(PROOF) ?? "", ...query })}`;
}

/** The response, whatever its status. */
export async function send(method, path, { query, body, signal } = {}) {
  try {
    return await fetch(address(path, query), { method, signal, body: body && JSON.stringify(body) });
  } catch (error) {
    throw signal?.aborted ? error : new Refusal(0, "The server does not answer.");
  }
}

export async function call(method, path, options) {
  const response = await send(method, path, options);
  if (!response.ok) throw await refusalOf(response);
  return response.json();
}

export async function refusalOf(response) {
  const answer = await response.json().catch(() => ({}));
  return new Refusal(response.status, answer.error ?? `The server answered ${response.status}.`);
}

/** Any page can link here with a proof of its own, so one is kept only if the server takes it. */
export async function adoptProof(proof) {
  if ((await send("GET", "/status", { query: { proof } })).ok) localStorage.setItem(PROOF, proof);
}
