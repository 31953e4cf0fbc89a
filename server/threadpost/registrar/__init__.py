"""Reaching people who have no Domain (8): the sponsor's part, the Registrar's, the claimant's."""
