"""What must be true after a task. Each assertion weighs recorded evidence, and touches nothing else."""
