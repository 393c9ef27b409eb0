"""MiniWoB++, by Shi et al. and Liu et al., as packaged by the Farama Foundation. No page is copied here."""
