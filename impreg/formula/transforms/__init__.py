"""What a formula must learn from all the rows: scalings, knots and levels."""
