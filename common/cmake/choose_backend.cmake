# Sets LABS_BACKEND to cuda or sim.
set(LABS_BACKEND sim CACHE STRING "cuda or sim")
