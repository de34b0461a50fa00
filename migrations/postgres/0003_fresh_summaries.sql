-- A stored summary may advise a stop that today's rules would not. The worker makes each afresh,
-- and the history of fits stays as it is.
UPDATE campaigns SET fitted_revision = 0, summary = NULL;
