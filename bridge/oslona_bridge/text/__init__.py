"""The words and the colours that the canvas, the review page, pictures and the terminal share."""
