"""How much of each stage the recipe runs, by what it runs on."""

from dataclasses import dataclass, replace

from matchers.training.fitting import Course


@dataclass(frozen=True)
class Effort:
    generated_documents: int  # for each language
    teacher: Course
    frozen_layers: int  # of the teacher's twelve
    taught_share: float  # of the raw text
    pretraining: Course
    training: Course


EFFORTS = {
    "cpu": Effort(
        generated_documents=12_000,
        teacher=Course("Training the teacher", 700, 384, 1e-4),
        frozen_layers=6,
        taught_share=0.06,
        pretraining=Course("Pretraining", 8_000, 2048, 4e-3),
        training=Course("Training", 25_000, 2048, 3e-3),
    ),
    "gpu": Effort(
        generated_documents=20_000,
        teacher=Course("Training the teacher", 2_000, 3072, 5e-5),
        frozen_layers=0,
        taught_share=1.0,
        pretraining=Course("Pretraining", 3_000, 32_768, 6e-3),
        training=Course("Training", 10_000, 32_768, 5e-3),
    ),
}
# Short enough to run once for each part that is left out.
EFFORTS["trial"] = replace(
    EFFORTS["gpu"],
    pretraining=replace(EFFORTS["gpu"].pretraining, steps=800, batch_words=16_384),
    training=replace(EFFORTS["gpu"].training, steps=2_400, batch_words=16_384),
)
