"""The same table, as the tools of each database write it. Dates and numbers are typed."""

import re
import sqlite3
from contextlib import closing
from datetime import date

MYSQL_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "\n": r"\n", "\r": r"\r"})
COPY_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def quoted(value):
    return "'" + str(value).replace("'", "''") + "'"


def listed(row, text=quoted, day=quoted, separator=", "):
    writers = {str: text, date: day, int: str, type(None): lambda _: "NULL"}
    return "(" + separator.join(writers[type(value)](value) for value in row) + ")"


def mysql(names, rows):
    columns = "".join(f"  `{name}` varchar(200) DEFAULT NULL COMMENT 'a, (b',\n" for name in names)
    lists = (
        listed(row, lambda text: f"'{text.translate(MYSQL_ESCAPES)}'", quoted, ",") for row in rows
    )
    return (
        "-- MySQL dump 10.13  Distrib 8.0.33, for Linux (x86_64)\n--\n"
        "-- Host: localhost    Database: main\n-- Server version\t8.0.33\n"
        "/*!40101 SET NAMES utf8mb4 */;\nDROP TABLE IF EXISTS `t1`;\n"
        f"CREATE TABLE `t1` (\n{columns}  KEY `k` (`{names[0]}`)\n) ENGINE=InnoDB;\n"
        f"LOCK TABLES `t1` WRITE;\nINSERT INTO `t1` VALUES {','.join(lists)};\nUNLOCK TABLES;\n"
    ).encode()


def postgresql_copy(names, rows):
    fields = (
        (r"\N" if each is None else str(each).translate(COPY_ESCAPES) for each in row)
        for row in rows
    )
    lines = "".join("\t".join(row) + "\n" for row in fields)
    return (
        "--\n-- PostgreSQL database dump\n--\nSET standard_conforming_strings = on;\n"
        f"COPY public.t1 ({', '.join(names)}) FROM stdin;\n{lines}\\.\n"
    ).encode()


def postgresql_inserts(names, rows):
    columns = ",\n".join(f"    {name} character varying(200)" for name in names)
    lists = (listed(row, day=lambda day: f"'{day}'::date") for row in rows)
    inserts = "".join(f"INSERT INTO public.t1 VALUES {each};\n" for each in lists)
    return f"CREATE TABLE public.t1 (\n{columns}\n);\n{inserts}".encode()


def sql_server(names, rows):
    head = f"INSERT [dbo].[t1] ({', '.join(f'[{name}]' for name in names)}) VALUES "
    lists = (
        listed(
            row,
            lambda text: f"N{quoted(text)}",
            lambda day: f"CAST(N'{day}' AS Date)",
        )
        for row in rows
    )
    inserts = "".join(f"{head}{each}\r\nGO\r\n" for each in lists)
    return f"USE [main]\r\nGO\r\nSET IDENTITY_INSERT [dbo].[t1] ON\r\n{inserts}".encode("utf-16")


def _oracle_lists(rows):
    def text(value):
        return re.sub("[\n&]", lambda sign: f"'||chr({ord(sign[0])})||'", quoted(value))

    return (listed(row, text, lambda day: f"to_date('{day}','YYYY-MM-DD')", ",") for row in rows)


def oracle(names, rows):
    head = f"Insert into MAIN.T1 ({','.join(names)}) values "
    inserts = "".join(f"{head}{each};\n" for each in _oracle_lists(rows))
    return f"REM INSERTING into MAIN.T1\nSET DEFINE OFF;\n{inserts}commit;\n".encode()


def oracle_insert_all(names, rows):
    intos = "".join(
        f"  INTO t1 ({', '.join(names)}) VALUES {each}\n" for each in _oracle_lists(rows)
    )
    return f"INSERT ALL\n{intos}SELECT 1 FROM DUAL;\n".encode()


def sqlite(names, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t1 ({', '.join(names)})")
        stored = ([str(each) if isinstance(each, date) else each for each in row] for row in rows)
        database.executemany(f"INSERT INTO t1 VALUES ({','.join('?' * len(names))})", stored)
        return "\n".join(database.iterdump()).encode()


DIALECTS = (
    mysql, postgresql_copy, postgresql_inserts, sql_server, oracle, oracle_insert_all, sqlite,
)  # fmt: skip
