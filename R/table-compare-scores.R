# The table of compare_votes() on a panel of scores.

score_comparison_table <- function(scores, methods, panel, plan,
                                   picking_variance) {
  own <- scores$by_method[methods]
  shape <- c(length(scores$items), scores$n_repeats, length(methods))
  parts <- set_names(c("credit", "confidence"))
  held_out <- lapply(parts, function(part) {
    structure(unlist(lapply(own, `[[`, part), use.names = FALSE), dim = shape)
  })
  table <- correlation_table(
    held_out, scores$by_method$mean$credit, panel, plan,
    picks_voter(methods) * picking_variance
  )
  tibble(
    method = methods,
    table[names(table) != "note"],
    n_items = length(scores$items),
    kind = method_field(methods, "role"),
    label = method_field(methods, "label"),
    note = mapply(join_notes, lapply(unname(own), `[[`, "note"), table$note)
  )
}
