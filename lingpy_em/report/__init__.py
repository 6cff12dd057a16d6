"""An analysis as one HTML page that works offline."""
