"""How often the verifier is right about recorded runs on real applications, all of which claim to be done."""
