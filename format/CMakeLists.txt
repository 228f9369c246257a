profctl_add_module(format)
