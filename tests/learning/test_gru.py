import torch

from core.learning.deep.gru import through


def test_outputs_and_gradients_are_those_of_torch():
    torch.manual_seed(0)
    gru, x = torch.nn.GRU(3, 5, 2).double(), torch.randn(7, 4, 3, dtype=torch.double, requires_grad=True)
    ours, theirs = through(gru, x), gru(x)[0]
    torch.testing.assert_close(ours, theirs)
    slopes = (torch.autograd.grad((y**3).sum(), [x, *gru.parameters()]) for y in (ours, theirs))
    torch.testing.assert_close(*slopes)
