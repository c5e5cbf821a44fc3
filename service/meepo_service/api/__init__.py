"""The HTTP layer: application, middleware, routes and responses.

Each documented route has an explicit `name`, which is its OpenAPI operation id. Generated clients take their method
names from it, so a route's `name` must not change. A route's docstring is its OpenAPI description.
"""
