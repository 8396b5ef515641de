"""Overpass-style elements as an `.osm.pbf` file."""

from importlib.util import find_spec

from tests.extras import need_extra


def write_pbf(path, elements, stamp="2026-08-01T20:21:44Z", edited=None, without=()):
    """`without` are the ids of nodes to leave out, as a clipped extract does."""
    need_extra(find_spec("osmium"), "osmium", "run")
    import osmium
    from osmium.osm.mutable import Node, Way

    ways = [one for one in elements if one["type"] == "way"]
    nodes = {n: at for way in ways for n, at in zip(way["nodes"], way["geometry"], strict=True)}
    nodes |= {one["id"]: one for one in elements if one["type"] == "node"}
    header = osmium.io.Header()
    header.set("osmosis_replication_timestamp", stamp)
    with osmium.SimpleWriter(path, header=header, overwrite=True) as writer:
        for number in sorted(nodes.keys() - set(without)):
            at = nodes[number]
            writer.add(Node(id=number, location=(at["lon"], at["lat"]), tags=at.get("tags", {})))
        for way in ways:
            writer.add(Way(id=way["id"], nodes=way["nodes"], tags=way["tags"], timestamp=edited))
    return path
