"""The driver: what it perceives, how it tires, and the reference driver's rules."""
