"""What a user can choose. It is checked once, and then passed down."""
