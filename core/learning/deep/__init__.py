"""The coarse-soil paper. Only `timegan` and `predictors` import torch, and they are imported only to train."""
