import os

print(os.path.exists("saved"))
os.makedirs("saved", exist_ok=True)
for path in ("saved/model", "docs/plot.txt"):
    with open(path, "w") as file:
        file.write("trained")
