"""Forms, their segments, and the sounds, classes and features that these stand for."""
