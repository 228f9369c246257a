profctl_add_module(select)
