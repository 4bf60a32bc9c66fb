from tfguide import claim

# %% first
loss = 9.0
print(loss)

# %% last
loss = 0.5
claim("It falls", loss, at_most=1)
