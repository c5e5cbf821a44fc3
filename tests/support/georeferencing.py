"""LAS files with CRS records as other programs write them."""

import struct

import laspy
import numpy as np
import pyproj

UTM_CORNER = np.array([500_000.0, 5_400_000.0, 200.0])


def make_wkt_vlr(definition):
    """Return the VLR for an EPSG definition, or for WKT, which is stored verbatim."""
    wkt = definition if "[" in str(definition) else pyproj.CRS(definition).to_wkt()
    return laspy.VLR("LASF_Projection", 2112, "", wkt.encode() + b"\0")


def make_geotiff_vlrs(keys):
    """Return the VLRs for GeoTIFF `keys`. A float value is stored in the record of doubles."""
    doubles = [value for value in keys.values() if isinstance(value, float)]
    entries = [
        (key, 34736, 1, doubles.index(value)) if isinstance(value, float) else (key, 0, 1, value)
        for key, value in keys.items()
    ]
    directory = b"".join(struct.pack("<4H", *entry) for entry in [(1, 1, 0, len(keys)), *entries])
    return [
        laspy.VLR("LASF_Projection", 34735, "", directory),
        laspy.VLR("LASF_Projection", 34736, "", struct.pack(f"<{len(doubles)}d", *doubles)),
    ]


def write_las(path, xyz, *vlrs, has_wkt_flag=True):
    las = laspy.LasData(laspy.LasHeader(version="1.4", point_format=1))
    las.header.scales, las.header.offsets = np.full(3, 1e-4), np.floor(xyz.min(axis=0))
    las.header.global_encoding.wkt = has_wkt_flag
    las.vlrs.extend(vlrs)
    las.x, las.y, las.z = xyz.T
    las.write(path)
    return path
