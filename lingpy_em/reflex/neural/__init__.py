"""The two Mockingbird models (Kirov, Sproat & Gutkin 2022).

`settings` loads without Keras, and imports the rest only when a model is used.
"""
