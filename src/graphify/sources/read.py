# SHIM graphify.sources.reading
from graphify.sources.reading import UNREAD as UNREAD, cached_file as cached_file, read_patiently as read_patiently, read_quickly as read_quickly
