import json


class Inventory:
    def __init__(self):
        self.items = {}

    def add_item(self, name, count):
        """Add an item to the inventory."""
        self.items[name] = self.items.get(name, 0) + count

    def remove_item(self, name):
        if name not in self.items:
            raise KeyError(name)
        del self.items[name]

    def is_empty(self):
        return not self.items

    def save(self, path):
        path.write_text(json.dumps(self.items))


def find_duplicates(names):
    return [name for name in set(names) if names.count(name) > 1]
