def residuals(pixels, width, height, slope, intercept):
    x = pixels[:, 0] / width
    y = 1 - pixels[:, 1] / height  # a screen counts from the top, a graph from the bottom
    return y - (slope * x + intercept)
