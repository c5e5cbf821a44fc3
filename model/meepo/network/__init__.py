"""The MEEPO network (arXiv 2410.21211). It is device-independent: a kernel backend does all arithmetic."""
