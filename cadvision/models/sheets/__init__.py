from cadvision.models.sheets.surveyor import Surveyor

__all__ = ["Surveyor"]
