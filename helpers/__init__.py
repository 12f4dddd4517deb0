"""The models, exercises and pictures behind the Five Pull Requests notebooks."""
