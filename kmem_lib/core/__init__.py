"""The mathematics, in numpy alone. Read it in this order:

mixture   the model, and how well each component explains each point
steps     the ways to assign and the ways to refit
loop      the one alternation that runs any pair of them
starts    where the means begin
fits      K-means, soft K-means and EM: three pairs on that loop
result    what a fit returns

The rest can be read in any order:

search    the lowest J that can be found
exact     the lowest J there is, in one dimension
annealing soft K-means as σ falls
dp_means  K-means with K left free
scores    the silhouette, the elbow and the adjusted Rand index
checks    what counts as valid input
distances sums of squares, a block of points at a time
shortcuts quicker ones for many columns, where they are safe

Shapes throughout: N points, d dimensions, K components. X is (N, d).
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
