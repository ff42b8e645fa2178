"""Writing files safely, in the formats that users open."""
