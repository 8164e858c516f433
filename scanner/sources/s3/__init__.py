"""The source for `s3://bucket/prefix`, on AWS and on compatible stores."""
