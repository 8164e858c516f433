"""Makes realistic stand-ins for values, with one module for each kind. A key decides them."""
