"""The first outline of a history: the sound of each correspondence pattern at each node.

cells                the patterns' words, and the sounds that are tried for each
moves                the ways that a pattern may take down the tree
evidence             what its own words say of each; with `adjacency` and `splits`
others               what the other patterns say
leanings             what a linguist holds more firmly than the networks do
drawing              the networks that weigh all this, round by round
"""
