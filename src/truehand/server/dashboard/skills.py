"""The learned skills, for the dashboard."""

from typing import Any

from fastapi import APIRouter, Response

from truehand.errors import TruehandError
from truehand.server.run_routes import as_json


def router() -> APIRouter:
    routes = APIRouter(prefix="/dashboard/skills")

    @routes.get("")
    def listing() -> Response:
        from truehand.agent.deciders.skills import store

        rows = map(_summary, store.ids())
        return as_json(sorted(rows, key=lambda row: str(row["learned"]), reverse=True))

    @routes.get("/{skill_id}")
    def read(skill_id: str) -> Response:
        from truehand.agent.deciders.skills import store

        skill = store.load(skill_id)
        return as_json(skill.model_dump(mode="json") | {"title": skill.title})

    @routes.delete("/{skill_id}")
    def delete(skill_id: str) -> dict[str, str]:
        from truehand.agent.deciders.skills import store

        store.delete(skill_id)
        return {"deleted": skill_id}

    return routes


def _summary(skill_id: str) -> dict[str, Any]:
    from truehand.agent.deciders.skills import store

    try:
        skill = store.load(skill_id)
    except TruehandError as error:
        return {"id": skill_id, "title": "", "learned": "", "fault": error.message}
    return {"id": skill_id, "title": skill.title, "learned": skill.learned, "steps": len(skill.steps)}
