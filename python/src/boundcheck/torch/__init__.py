"""Records what `boundcheck.estimate` needs from a PyTorch training run.

`Recorder` goes into a loop of your own. `boundcheck.torch.lightning` and `boundcheck.torch.transformers` each have a
`RecorderCallback` for that library's `Trainer`.
"""

from ._recorder import Recorder, count_examples

__all__ = ["Recorder", "count_examples"]
