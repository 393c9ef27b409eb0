import pytest
from pydantic_ai.messages import ModelRequest, UserPromptPart

from truehand.models.client import picture
from truehand.models.server_limits import ServerLimits

ELEVEN_PICTURES = [ModelRequest([UserPromptPart(["Look.", picture(bytes([number]))])]) for number in range(11)]


@pytest.mark.parametrize(
    ("refusal", "kept"),
    [
        ("Too many images provided. This model supports up to 3 images", 3),
        ("At most 1 image(s) may be provided in one request.", 1),
        ("Too many images in request: 11 images provided, but the model supports a maximum of 10 images.", 10),
        ("Total number of images exceeds the maximum allowed of 8.", 8),
        ("Error 400: too many images", 5),
        ("The image exceeds 5 MB.", 11),
    ],
)
def test_the_limit_on_pictures_is_learned_from_the_refusal(refusal, kept):
    limits = ServerLimits()
    assert limits.learn(refusal, ELEVEN_PICTURES) == (kept < 11)
    contents = [message.parts[0].content[1] for message in limits.fit(ELEVEN_PICTURES)]
    assert [item.data[0] for item in contents if not isinstance(item, str)] == list(range(11 - kept, 11))
    assert not isinstance(ELEVEN_PICTURES[0].parts[0].content[1], str)
