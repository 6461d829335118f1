// doctest's own implementation, compiled once for the unit tests and the labs' checks.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
