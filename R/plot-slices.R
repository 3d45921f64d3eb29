# The slices of a result, for its plot.

# A name for each row's slice, or NULL if the table has none.
slice_names <- function(object) {
  by <- intersect(attr(object, "by"), names(object))
  if (length(by) > 0) key_names(as.list(object)[by])
}
