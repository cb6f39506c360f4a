"""The sizes that the mat is drawn from."""

from fastapi import APIRouter

from winkeye.api.models.positions import Equipment, Mat
from winkeye.rules import equipment

router = APIRouter(prefix="/api", tags=["scoring"])


@router.get("/equipment")
async def sizes() -> Equipment:
    """The sizes of a tournament mat, its baselines, the pot and the winks."""
    mat = equipment.TOURNAMENT_MAT
    return Equipment(
        mat=Mat(length_mm=mat.length_mm, width_mm=mat.width_mm),
        baseline_from_corner_mm=equipment.BASELINE_FROM_CORNER_MM,
        pot_rim_radius_mm=equipment.POT_RIM_RADIUS_MM,
        pot_base_radius_mm=equipment.POT_BASE_RADIUS_MM,
        wink_radius_mm={size: size.radius_mm for size in equipment.Size},
    )
