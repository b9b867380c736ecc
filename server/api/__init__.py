"""The JSON API."""

from fastapi import APIRouter, Depends

from . import (
    appraisal,
    company,
    counsel,
    downloads,
    heroes,
    house,
    inventions,
    memory,
    shaping,
    studio,
    table,
    workings,
)
from .bodies import Fault, shallow

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(shallow)],
    responses={"4XX": {"model": Fault, "description": "Nothing was changed."}},
    generate_unique_id_function=lambda route: route.name,
)
for _part in (
    house.router,
    table.router,
    workings.router,
    shaping.router,
    company.router,
    company.entrance,
    heroes.router,
    memory.router,
    counsel.router,
    downloads.router,
    inventions.router,
    appraisal.router,
    studio.router,
):
    router.include_router(_part)

__all__ = ["router"]
