"""Each decider proposes the next action, claims done, or passes."""
