"""Plain instructions as people type them. The script decider carries them out; the verifier reads them apart."""
