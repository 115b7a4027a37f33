"""A joint TimeGAN step beside ydata-synthetic's: `python -m benchmarks.timegan PYTHON`.

PYTHON is an interpreter that has ydata-synthetic 1.4, whose pins clash with ours. Both get the same batch and GRUs.
"""

import subprocess
import sys

import numpy as np

from benchmarks.timing import seconds

BATCH, STEPS, CHANNELS, HIDDEN = 64, 50, 12, 24
SEQUENCES = np.random.default_rng(0).random((BATCH, STEPS, CHANNELS), dtype=np.float32)


def ours():
    import torch

    from core.learning.deep.timegan import TimeGan

    gan, batch = TimeGan(CHANNELS, HIDDEN, layers=3), torch.tensor(SEQUENCES).transpose(0, 1).contiguous()
    return lambda: gan.joint_step((batch, batch))


def theirs():
    import tensorflow as tf
    from ydata_synthetic.synthesizers import ModelParameters
    from ydata_synthetic.synthesizers.timeseries.timegan.model import TimeGAN

    gan = TimeGAN(ModelParameters(batch_size=BATCH, layers_dim=HIDDEN, latent_dim=HIDDEN))
    gan.seq_len, gan.n_seq = STEPS, CHANNELS
    gan.define_gan()
    x, optimisers = tf.constant(SEQUENCES), [tf.keras.optimizers.Adam() for _ in range(3)]

    def step():
        for _ in range(2):
            gan.train_generator(x, x, optimisers[0])
            gan.train_embedder(x, optimisers[1])
        gan.train_discriminator(x, x, optimisers[2]).numpy()

    return step


if __name__ == "__main__":
    peer = sys.argv[1:] == ["--peer"]
    step = theirs() if peer else ours()
    step()
    print(f"{'ydata-synthetic' if peer else 'Rutlab'}: {1000 * seconds(step, 21):.0f} ms a joint step", flush=True)
    if sys.argv[1:] and not peer:
        subprocess.run([sys.argv[1], "-m", "benchmarks.timegan", "--peer"], check=True)
