"""What all events share: lenient reading, and errors that name their cause."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

DEFAULT_TENANT = "default"
MAX_NAME_CHARS = 512
CAUSES_SHOWN = 3


class BadInputError(ValueError):
    """An event that cannot be used. The message names the field and the cause, never its text."""


class Event(BaseModel):
    """A frozen record that ignores unknown fields, and reads null as absent and 7 as "7"."""

    model_config = ConfigDict(
        frozen=True,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        validate_by_name=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and None in fields.values():
            return {name: value for name, value in fields.items() if value is not None}
        return fields

    @classmethod
    def parse(cls, data: object) -> Self:
        """Read JSON text, or what `json.loads` made of it. Raises `BadInputError`."""
        try:
            if isinstance(data, bytes | str):
                return cls.model_validate_json(data)
            return cls.model_validate(data)
        except ValidationError as error:
            raise BadInputError(_causes(error)) from None

    def to_json(self, **options: Any) -> bytes:
        """`model_dump_json` as UTF-8, without the detour through a string."""
        return self.__pydantic_serializer__.to_json(self, **options)


def _causes(error: ValidationError) -> str:
    causes = [
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
        for problem in error.errors(include_input=False, include_url=False)
    ]
    more = len(causes) - CAUSES_SHOWN
    return "; ".join(causes[:CAUSES_SHOWN]) + (f"; and {more} more" if more > 0 else "")


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("the time is out of range") from None


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Channel = Literal["live", "rag"]
CHANNELS: tuple[Channel, ...] = ("live", "rag")

Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_CHARS)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
