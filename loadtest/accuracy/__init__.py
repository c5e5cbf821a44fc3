"""Accuracy studies: the robustness of the shipped models, ablations of the network, and fine-tuning."""
