"""What a .tflite file holds, and how to read one."""

from helpers.shadows import require_unhidden

require_unhidden("tflite", "flatbuffers")
