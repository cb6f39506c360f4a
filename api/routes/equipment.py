"""The sizes that the mat is drawn from."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from winkeye.rules import equipment

router = APIRouter(prefix="/api", tags=["scoring"])


class Equipment(BaseModel):
    mat: equipment.Mat
    baseline_from_corner_mm: float = Field(description="Along the diagonal, to which a baseline is square.")
    pot_rim_radius_mm: float
    pot_base_radius_mm: float
    wink_radius_mm: dict[equipment.Size, float]


EQUIPMENT = Equipment(
    mat=equipment.TOURNAMENT_MAT,
    baseline_from_corner_mm=equipment.BASELINE_FROM_CORNER_MM,
    pot_rim_radius_mm=equipment.POT_RIM_RADIUS_MM,
    pot_base_radius_mm=equipment.POT_BASE_RADIUS_MM,
    wink_radius_mm={size: size.radius_mm for size in equipment.Size},
)


@router.get("/equipment")
async def sizes() -> Equipment:
    """The sizes of a tournament mat, its baselines, the pot and the winks."""
    return EQUIPMENT
