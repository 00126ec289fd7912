"""The models that realm knows by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CatalogueModel:
    name: str
    repository: str
    file: str  # the GGUF file: in the repository, or made here if `quantization` is set
    size: int  # of that file, roughly, in bytes
    description: str
    revision: str | None = None  # None: the repository's main branch
    quantization: str | None = None  # set when the publisher offers safetensors only
    download_size: int | None = None  # of those safetensors

    @property
    def space_to_fetch(self) -> int:
        return 2 * self.download_size if self.download_size else self.size


DEFAULT = CatalogueModel(
    "qwen3-4b",
    "Qwen/Qwen3-4B-GGUF",
    "Qwen3-4B-Q4_K_M.gguf",
    2_500_000_000,
    "The default; thinks before it answers",
    revision="bc640142c66e1fdd12af0bd68f40445458f3869b",
)
FALLBACK = CatalogueModel(
    "smollm3-3b",
    "HuggingFaceTB/SmolLM3-3B",
    "SmolLM3-3B-Q4_0.gguf",
    1_800_000_000,
    "Taken when the default is refused",
    revision="fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    quantization="Q4_0",
    download_size=6_200_000_000,
)
SMALL = CatalogueModel(
    "small",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "SmolLM2-1.7B-Instruct-Q4_0.gguf",
    991_000_000,
    "SmolLM2 1.7B; quick on a CPU",
    revision="31b70e2e869a7173562077fd711b654946d38674",
    quantization="Q4_0",
    download_size=3_400_000_000,
)
TINY = CatalogueModel(
    "tiny",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "SmolLM2-135M-Instruct-Q8_0.gguf",
    145_000_000,
    "SmolLM2 135M; for tests only",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    quantization="Q8_0",
    download_size=270_000_000,
)

# In order of preference, for a user who has several on disk and has chosen none.
REASONERS = (
    DEFAULT,
    CatalogueModel(
        "qwen3.5-4b",
        "unsloth/Qwen3.5-4B-GGUF",
        "Qwen3.5-4B-Q4_K_M.gguf",
        2_700_000_000,
        "Thinks; stronger on published tests",
    ),
    CatalogueModel(
        "qwen3.5-9b",
        "unsloth/Qwen3.5-9B-GGUF",
        "Qwen3.5-9B-Q4_K_M.gguf",
        5_700_000_000,
        "Thinks; the largest, best on a GPU",
    ),
    FALLBACK,
    SMALL,
)
CATALOGUE = (*REASONERS, TINY)
BY_NAME = {"default": DEFAULT} | {model.name: model for model in CATALOGUE}
