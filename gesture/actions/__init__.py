"""From held gestures to what they set off: a rules file, and one module for each kind of action."""
