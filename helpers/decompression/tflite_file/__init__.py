"""What a .tflite file holds, and how to read one."""
